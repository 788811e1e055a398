#version 450
import rendering;

[playground::TIME] uniform float iTime;
[playground::FRAME_ID] uniform float frameNumber;
[playground::MOUSE_POSITION] uniform vec4 mousePosition;

vec3 iResolution;
vec4 iMouse;
int iFrame;

// In GLSL, what one argument leaves out of a matrix comes from the identity.
extension<let N : int> matrix<float, N, N>
{
    __init(float diagonal)
    {
        for (int i = 0; i < N; i++)
            this[i][i] = diagonal;
    }

    __init<let M : int>(matrix<float, M, M> other)
    {
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                this[i][j] = i < M && j < M ? other[i % M][j % M] : float(i == j);
    }
}

[playground::CALL::SIZE_OF("outputTexture")]
[shader("compute")]
[numthreads(8, 8, 1)]
void drawImage(uint2 pixel : SV_DispatchThreadID)
{
    float width, height;
    outputTexture.GetDimensions(width, height);
    if (pixel.x >= width || pixel.y >= height)
        return;
    iResolution = vec3(width, height, 1.0);
    iFrame = int(frameNumber);

    // Shadertoy counts rows from the bottom. Before the first click the mouse is all zeros.
    iMouse = mousePosition;
    if (mousePosition != vec4(0.0))
    {
        iMouse.y = height - mousePosition.y;
        iMouse.w = copysign(height - abs(mousePosition.w), mousePosition.w);
    }

    vec4 color = vec4(0.0);
    mainImage(color, vec2(pixel.x + 0.5, height - pixel.y - 0.5));
    outputTexture.Store(pixel, vec4(color.rgb, 1.0));
}
