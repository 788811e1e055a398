// A 5 by 5 binomial blur of a 4,096 by 4,096 image, with four rows for each thread.
// flags: -compute-dispatch 128,128,1
//TEST_INPUT: set source = ubuffer(stride=4, count=16777216)
//TEST_INPUT: set target = out ubuffer(stride=4, count=16777216)
StructuredBuffer<float> source;
RWStructuredBuffer<float> target;
static const int SIDE = 4096;
static const float WEIGHTS[5] = { 0.0625, 0.25, 0.375, 0.25, 0.0625 };

float at(int2 pixel)
{
    pixel = clamp(pixel, 0, SIDE - 1);
    return source[pixel.y * SIDE + pixel.x];
}

[numthreads(32, 8, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    for (int row = 0; row < 4; row++)
    {
        int2 pixel = int2(id.x, id.y * 4 + row);
        float sum = 0;
        for (int y = 0; y < 5; y++)
            for (int x = 0; x < 5; x++)
                sum += WEIGHTS[x] * WEIGHTS[y] * at(pixel + int2(x, y) - 2);
        target[pixel.y * SIDE + pixel.x] = sum;
    }
}
