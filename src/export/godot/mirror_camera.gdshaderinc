// The views that fill in a mirror have other near planes, and some look straight up. The script gives the one that they stand for.
uniform mat4 msMirrorView = mat4(0.0);
uniform mat4 msMirrorClip = mat4(0.0);
uniform vec2 msMirrorRange = vec2(0.0);

msCameraState msMirrorCamera(msCameraState msOwn) {
    if (msRightward > 0.0 || msMirrorView[3][3] == 0.0) {
        return msOwn;
    }
    // Mirrors at several heights share the uniforms, so the view is taken from them only where it must be.
    bool msLooksUp = msOwn.msView[1][2] < -0.99999;
    mat4 msView = msLooksUp ? msMirrorView : msOwn.msView;
    return msCameraState(msView, msMirrorClip, -(msView[3].xyz * mat3(msView)), msMirrorRange);
}
