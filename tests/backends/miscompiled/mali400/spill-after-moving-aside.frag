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
varying vec3 v0;
varying vec4 v1;
varying vec2 v2;
varying vec3 v3;
varying vec2 v4;
varying vec4 v5;
varying vec2 v6;
varying vec3 v7;
varying vec3 v8;
varying vec3 v9;
varying vec2 v10;
uniform vec3 u0;
uniform vec2 u1;
uniform vec3 u2;
uniform vec3 u3;
void main() {
int picked = int(min(abs(v9.y) * 3.0, 2.5));
vec4 t0 = (v3.z >= u0.z + 0.125 ? v5.zwyz : v8.yxyy);
vec4 t1 = (t0.wzxz * t0.y - vec4(-0.854, -0.574, -0.886, -0.605));
float t2 = float(0.5);
vec2 t3 = vec2(0.5);
vec2 t4 = sin(t1.yz);
float t5 = (t1.z * float(v2.y));
vec3 t6 = (vec3(t5) * 0.5 + t1.zxx * 0.5);
vec3 t7 = sin(vec3(t5));
float t8 = float(0.5);
float t9 = float(0.5);
vec4 t10 = max(t7.xxzx, 0.0);
vec4 t11 = vec4(0.5);
vec2 t12 = (vec2(t8) * t7.xy);
float t13 = (turn * v5.zxy * 0.5).z;
vec4 t14 = (turn * t12.xyx * 0.5).xxzy;
vec3 t15 = vec3(0.5);
for (int i0 = 0, n = ((float(0.426) >= v4.y + 0.125) ? 2 : 3); i0 < n; i0++) {
}
t8 = inversesqrt(abs(table[picked].z) + 1.0);
t3.xy = (turn * vec3(t8) * 0.5).xy;
t14.xzw = max(mix(v10.yxy, t6.yzy, 0.25), 0.0);
if (v5.w >= t7.y + 0.125) {
t3.x = (turn * t14.zzx * 0.5).y;
}
gl_FragColor = (t0.zwyw + t1.xyzx + vec4(t2) + t3.yyxy + t4.yxyx + vec4(t5) + t6.yxxx + t7.yzyz + vec4(t8) + vec4(t9) + t10.yzyx + t11.zwxw + t12.yyyy + vec4(t13) + t14.yyzy + t15.xyxz) * 0.125 + 0.5;
}
