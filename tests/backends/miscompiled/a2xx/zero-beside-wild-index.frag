#version 120
uniform mat3 turn;
uniform int column;

void main()
{
   gl_FragColor = vec4(turn[column], 0.0);
}
