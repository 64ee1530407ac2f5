struct msCameraState {
    mat4 msView;
    mat4 msClip;
    vec3 msEye;
    vec2 msRange;
};

msCameraState msUnswapped(msCameraState msOwn) {
    mat4 msSwap = mat4(1.0);
    msSwap[0][0] = msRightward;
    return msCameraState(msSwap * msOwn.msView, msSwap * msOwn.msClip * msSwap, msOwn.msEye, msOwn.msRange);
}
