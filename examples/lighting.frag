// Blinn-Phong shading by two point lights, with a reflected sky. It links with lighting.vert.
#version 100
precision mediump float;

struct light {
   vec3 position, color;
};

uniform light lights[2];
uniform vec3 ambient;
uniform float shininess, reflectivity;
uniform sampler2D albedo;
uniform samplerCube sky;
varying vec3 position, normal;
varying vec2 uv;

void main()
{
   vec3 n = normalize(normal), to_eye = normalize(-position);
   vec3 diffuse = ambient, specular = vec3(0.0);
   for (int i = 0; i < 2; i++) {
      vec3 to_light = normalize(lights[i].position - position);
      vec3 halfway = normalize(to_light + to_eye);
      diffuse += lights[i].color * max(dot(n, to_light), 0.0);
      specular += lights[i].color * pow(max(dot(n, halfway), 0.001), shininess);
   }
   vec4 base = texture2D(albedo, uv);
   vec3 mirrored = textureCube(sky, reflect(-to_eye, n)).rgb;
   gl_FragColor = vec4(mix(base.rgb * diffuse + specular, mirrored, reflectivity), base.a);
}
