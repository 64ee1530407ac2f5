#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // This renderer's copy of the screen has no mip levels, so taps on a spiral cover what a level's texels would.
    vec2 msReach = (exp2(max(msLevel, 0.0)) - 1.0) / MS_SIZE();
    vec4 msSum = vec4(0.0);
    for (int msTap = 0; msTap < 24; msTap++) {
        float msTurn = 2.399963 * float(msTap);
        vec2 msOffset = sqrt((float(msTap) + 0.5) / 24.0) * vec2(cos(msTurn), sin(msTurn));
        msSum += MS_SAMPLE(msUv + msReach * msOffset, 0.0);
    }
    return msSum / 24.0;
#else
    return MS_SAMPLE(msUv, msLevel);
#endif
