    // What lies behind is multiplied by the colour, and the page behind a transparent canvas is darkened by the alpha.
    gl_FragColor.rgb = mix(vec3(1.0), gl_FragColor.rgb, gl_FragColor.a);
    gl_FragColor.a = saturate(1.0 - luminance(gl_FragColor.rgb));
