// A `mainImage` with no entry point around it is drawn over the canvas.
// prints: corner 1 0
// targets: cuda hlsl glsl
const vec2 CORNER = vec2(0.5);
float turns = 0.25;

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    float angle = 6.2831853 * turns + iTime;
    vec2 up = (mat3(mat2(2.0)) * vec3(0.5, 0, 7)).xy;
    up *= mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
    if (fragCoord == CORNER)
        printf("corner %d %d\n", int(round(up.y)), iFrame);
    fragColor = vec4(mix(fragCoord / iResolution.xy, up, 0.5), iMouse.x, 1);
}
