#version 100
precision highp float;
varying vec3 from_sun;

void main() {
    // Red is the depth, and green is 0 where there is something.
    gl_FragColor = vec4(from_sun.z, 0.0, 0.0, 1.0);
}
