#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // This renderer does not filter its copy of the screen in linear light.
    vec2 msTexels = MS_SIZE();
    vec2 msFirst = floor(msUv * msTexels - 0.5) + 0.5;
    vec2 msShare = msUv * msTexels - msFirst;
    vec4 msAround = vec4(msFirst, msFirst + 1.0) / msTexels.xyxy;
    vec4 msUpper = mix(MS_SAMPLE(msAround.xy, 0.0), MS_SAMPLE(msAround.zy, 0.0), msShare.x);
    return mix(msUpper, mix(MS_SAMPLE(msAround.xw, 0.0), MS_SAMPLE(msAround.zw, 0.0), msShare.x), msShare.y);
#else
    return MS_SAMPLE(msUv, 0.0);
#endif
