// A 5 by 5 median filter of a 512 by 512 image, by insertion sort: branches that depend on the data.
// flags: -compute-dispatch 32,32,1
//TEST_INPUT: set source = ubuffer(stride=4, count=262144)
//TEST_INPUT: set target = out ubuffer(stride=4, count=262144)
StructuredBuffer<float> source;
RWStructuredBuffer<float> target;
static const int SIDE = 512;

[numthreads(16, 16, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float sorted[25] = {};
    for (int count = 0; count < 25; count++)
    {
        int x = clamp(int(id.x) + count % 5 - 2, 0, SIDE - 1), y = clamp(int(id.y) + count / 5 - 2, 0, SIDE - 1);
        float value = source[y * SIDE + x];
        int place = count;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    target[id.y * SIDE + id.x] = sorted[12];
}
