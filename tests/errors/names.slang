import "../language/support/shapes.slang";

struct Light
{
    float3 colour;
    private float secret;
    static float brightness() { return colour.x; } // error: E30100 no such value here
}

float shade(Light light)
{
    float intensity = 2;
    float a = intensty;       // error: E30015 did you mean `intensity`
    float3 b = light.color;   // error: E30027 did you mean `colour`
    float c = light.secret;   // error: E30600 private
    float intensity = 3;      // error: E30200
    return hidden();          // error: E30600 internal to its module
}
