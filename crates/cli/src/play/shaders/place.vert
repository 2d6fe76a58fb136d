#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;
uniform mat4 Projection;
uniform mat4 Sun;
varying vec3 place;
varying vec3 facing;
varying vec3 paint;
varying vec2 squares;
// From 0 to 1 across the shadow map, and in depth.
varying vec3 from_sun;

void main() {
    gl_Position = Projection * vec4(position, 1.0);
    place = position;
    facing = normal.xyz;
    paint = color0.rgb / 255.0;
    squares = texcoord;
    from_sun = (Sun * vec4(position, 1.0)).xyz * 0.5 + 0.5;
}
