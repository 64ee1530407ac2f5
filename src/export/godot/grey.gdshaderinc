// The distances that show as white and as black, from the camera and from a mirror's.
uniform vec2 msGreyRange = vec2(0.0, 10.0);
uniform vec2 msMirrorGreyRange = vec2(0.0, 10.0);

vec4 msWithGrey(float msAway, vec2 msRange) {
    float msNearness = clamp((msRange.y - msAway) / (msRange.y - msRange.x), 0.0, 1.0);
    return vec4(vec3(msNearness * msNearness), msAway);
}
