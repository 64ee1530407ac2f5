#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // This renderer does not filter its copy of the screen in linear light.
    vec2 msTexels = MS_SIZE();
    vec2 msFirst = floor(msUv * msTexels - 0.5) + 0.5;
    vec2 msShare = msUv * msTexels - msFirst;
    vec4 msAround = vec4(msFirst, msFirst + 1.0) / msTexels.xyxy;
    vec4 msUpper = mix(MS_SAMPLE(msAround.xy), MS_SAMPLE(msAround.zy), msShare.x);
    return mix(msUpper, mix(MS_SAMPLE(msAround.xw), MS_SAMPLE(msAround.zw), msShare.x), msShare.y);
#else
    return MS_SAMPLE(msUv);
#endif
