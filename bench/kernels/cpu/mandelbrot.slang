// Escape times at 1,024 by 1,024: neighbouring threads leave the loop at different rounds.
// flags: -compute-dispatch 64,64,1
//TEST_INPUT: set times = out ubuffer(stride=4, count=1048576)
RWStructuredBuffer<uint> times;

[numthreads(16, 16, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float2 c = float2(id.xy) / 400 - float2(2, 1.28);
    float x = 0, y = 0;
    uint time = 0;
    for (; time < 256 && x * x + y * y < 4; time++)
    {
        float next = x * x - y * y + c.x;
        y = 2 * x * y + c.y;
        x = next;
    }
    times[id.y * 1024 + id.x] = time;
}
