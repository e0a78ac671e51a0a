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
varying vec2 v0;
uniform vec4 u0;
uniform vec4 u1;
uniform vec3 u2;
uniform vec2 u3;
void main() {
float a0[3] = float[](u1.x, u1.y, v0.x);
vec3 t0 = (v0.yxy * 0.5 + u0.zyz * 0.5);
vec3 t1 = vec3(t0.yy, float(0.703));
float t2 = log2(abs(t0.y) + 1.0);
vec2 t3 = (t0.yx / (abs(vec2(t2)) + 1.0));
vec4 t4 = max(vec4(t2), abs(u3.xyyy));
vec2 t5 = clamp(t1.yy, 0.0, 1.0);
float t6 = float(0.5);
vec4 t7 = vec4(dot(vec4(t2), u3.xxyy) * 0.5);
vec3 t8 = step(t5.yxx, vec3(a0[1]));
vec4 t9 = vec4(0.5);
vec4 t10 = vec4(0.5);
float t11 = (t5.x * t8.z - float(t6));
vec4 t12 = vec4(0.5);
vec4 t13 = vec4(0.5);
vec3 t14 = vec3(0.5);
vec3 t15 = vec3(0.5);
for (int i0 = 0, n = ((float(0.668) < float(-0.938) + 0.125) ? 2 : 3); i0 < n; i0++) {
for (int i1 = 1; i1 >= 0; i1--) {
if (float(t11) >= t8.y + 0.125) {
if (table[i0].z < t8.x + 0.125) { t6 = step(max(t5.x, abs(float(v0.y))), sin(float(t11))); continue; }
if (float(a0[i0]) < float(a0[i0]) + 0.125) {
t7.zxw = mix(vec3(t2), u1.zyz, 0.25);
} else {
t5.x = ((float(-0.870) / (abs(u1.x) + 1.0)) * max(float(-0.093), abs(t1.y)));
}
if (u2.x >= float(a0[i0]) + 0.125) { a0[i0] = log2(abs((t5.x * t4.z)) + 1.0); break; }
t13.wz = texture2DLod(map, t13.yx, 0.0).xz;
}
}
}
gl_FragColor = (t0.zyxz + t1.yyyy + vec4(t2) + t3.yxxy + t4.xzxw + t5.xyxx + vec4(t6) + t7.zxyz + t8.yzyz + t9.yxwy + t10.wzxy + vec4(t11) + t12.wzxw + t13.xzyz + t14.xxyz + t15.xzyx) * 0.125 + 0.5;
}
