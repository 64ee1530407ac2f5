    // A canvas blends in sRGB. So a colour is encoded before alpha multiplies it, unless it is mostly added light.
    float msCover = max(gl_FragColor.a, 1e-4);
    vec3 msCovering = msCover * linearToOutputTexel(gl_FragColor / msCover).rgb;
    float msShare = gl_FragColor.a / max(max3(gl_FragColor.rgb), msCover);
    gl_FragColor.rgb = mix(linearToOutputTexel(gl_FragColor).rgb, msCovering, msShare);
    // What shows through has its fog already.
    #define fogColor (fogColor * gl_FragColor.a)
