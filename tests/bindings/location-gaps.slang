// Parameters with no location fill the gaps around those that have one.
// glsl has: layout(location = 0) in vec4 first;
// glsl has: layout(location = 2) in vec4 second;
// glsl has: layout(location = 1) in vec4 placed;
[shader("vertex")]
float4 place(float4 first, float4 second, [[vk::location(1)]] float4 placed) : SV_Position
{
    return first + second + placed;
}
