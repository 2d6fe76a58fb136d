#version 100
precision highp float;
varying vec3 place;
varying vec3 facing;
varying vec3 paint;
varying vec2 squares;
varying vec3 from_sun;
uniform sampler2D Shadows;
uniform vec3 ToSun;
// Its last part is the distance at which all is sky.
uniform vec4 Eye;
uniform vec4 Sky;

float shadow() {
    if (any(greaterThan(abs(from_sun - 0.5), vec3(0.5)))) return 0.0;
    vec2 caster = texture2D(Shadows, from_sun.xy).rg;
    float cover = 1.0 - caster.g;
    // At an edge the depth is mixed with the white around it.
    return caster.r - caster.g < (from_sun.z + 0.01) * cover ? cover : 0.0;
}

void main() {
    vec3 to_eye = Eye.xyz - place;
    vec3 normal = normalize(facing);
    // Either face of the level is solid, so its normals may point away.
    if (Sky.a > 0.0 && dot(normal, to_eye) < 0.0) normal = -normal;
    float sun = max(dot(normal, ToSun), 0.0) * (1.0 - Sky.a * shadow());
    float light = 0.5 + 0.08 * normal.y + 0.16 * abs(dot(normal, normalize(to_eye))) + 0.42 * sun;
    float chequer = 1.0 - 0.08 * mod(floor(squares.x) + floor(squares.y), 2.0);
    float haze = smoothstep(0.3, 0.75, length(to_eye) / Eye.w);
    gl_FragColor = vec4(mix(paint * light * chequer, Sky.rgb, haze), 1.0);
}
