#version 120
#extension GL_ARB_shader_texture_lod : enable
uniform sampler2D map;
uniform samplerCube sky;
uniform mat3 turn;
uniform vec4 table[3];
varying vec4 result;
vec4 fold(vec4 a, inout vec2 b) {
b = b.yx * 0.5 + a.xz * 0.5;
if (a.x < b.y) return a.wzyx;
b.x = -b.x;
return a * 0.5;
}
varying vec4 v0;
uniform vec4 u0;
uniform vec4 u1;
uniform vec2 u2;
uniform vec3 u3;
void main() {
int picked = int(min(abs(u0.z) * 3.0, 2.5));
float a0[3] = float[](v0.x, u3.z, u1.w);
vec2 a1[3] = vec2[](vec2(0.856, 0.293), vec2(v0.x, v0.y), u2.yx);
vec4 t0 = inversesqrt(abs(u0.yzww) + 1.0);
vec2 t1 = (-abs(v0.wy));
float t2 = float(0.5);
float t3 = float(0.5);
vec2 t4 = (t0.xx * t1.yy);
vec4 t5 = log2(abs(t1.xxyx) + 1.0);
float t6 = float(0.5);
vec2 t7 = (t5.yx / (abs(vec2(a0[picked])) + 1.0));
vec2 t8 = vec2(0.5);
float t9 = log2(abs(t5.w) + 1.0);
float t10 = float(0.5);
float t11 = float(0.5);
vec4 t12 = vec4(0.5);
vec4 t13 = log2(abs(a1[picked].xyyx) + 1.0);
vec2 t14 = vec2(0.5);
vec2 t15 = vec2(0.5);
for (int i0 = 1; i0 >= 0; i0--) {
if (t12.w < float(t9) + 0.125) { a0[i0] = (max(float(t3), abs(u3.x)) / (abs(sin(u0.x)) + 1.0)); continue; }
t3 = inversesqrt(abs(table[picked].z) + 1.0);
}
if (t7.x < v0.y + 0.125) {
} else {
for (int i1 = 1; i1 >= 0; i1--) {
t12.wxz = max(t4.yxx, 0.0);
}
if (float(v0.w) < float(v0.x) + 0.125) {
if (float(t10) < t1.x + 0.125) {
} else {
t7.y = float(dot(t0.wwyx, v0.zyxw) * 0.5);
}
}
if (table[2 - picked].z < float(v0.y) + 0.125) {
if (t7.y < float(a0[picked]) + 0.125) {
t3 = clamp(clamp(float(t3), 0.0, 1.0), 0.0, 1.0);
} else {
}
}
}
gl_FragColor = (t0.ywyx + t1.xyyy + vec4(t2) + vec4(t3) + t4.yxyy + t5.zwzy + vec4(t6) + t7.xxxx + t8.xyxx + vec4(t9) + vec4(t10) + vec4(t11) + t12.zywy + t13.wzwx + t14.xxyx + t15.xyxx) * 0.125 + 0.5;
}
