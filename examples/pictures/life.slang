// Game of Life
//
// Three kernels share a buffer that lasts from frame to frame. Drag to sow
// cells, and hold C to clear the board.

import playground;
import rendering;

static const int WIDTH = 96;
static const int HEIGHT = 64;

// Two boards, which take turns. A live cell is 1, and a dead one fades towards 0.
[playground::RAND(12288)]
RWStructuredBuffer<float> boards;

[playground::FRAME_ID]
uniform float frame;

[playground::MOUSE_POSITION]
uniform float4 mouse;

[playground::KEY("KeyC")]
uniform float clear;

int slot(int2 cell, int generation)
{
    return (generation % 2 * HEIGHT + (cell.y + HEIGHT) % HEIGHT) * WIDTH + (cell.x + WIDTH) % WIDTH;
}

float2 toBoard(float2 pixel)
{
    float2 size;
    outputTexture.GetDimensions(size.x, size.y);
    return pixel / size * float2(WIDTH, HEIGHT);
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL(96, 64, 1)]
[playground::CALL::ONCE]
void sow(int2 cell: SV_DispatchThreadID)
{
    boards[slot(cell, 0)] = boards[slot(cell, 0)] < 0.3 ? 1.0 : 0.0;
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL(96, 64, 1)]
void advance(int2 cell: SV_DispatchThreadID)
{
    int now = int(frame);
    int crowd = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            crowd += int(boards[slot(cell + int2(x, y), now)] == 1.0);

    float before = boards[slot(cell, now)];
    bool sown = mouse.z > 0.0 && distance(float2(cell), toBoard(mouse.xy)) < 2.0;
    bool lives = crowd == 3 || (crowd == 4 && before == 1.0) || sown;
    boards[slot(cell, now + 1)] = lives && clear == 0.0 ? 1.0 : 0.85 * before;
}

[shader("compute")]
[numthreads(16, 16, 1)]
[playground::CALL::SIZE_OF("outputTexture")]
void draw(uint2 pixel: SV_DispatchThreadID)
{
    float life = boards[slot(int2(toBoard(float2(pixel))), int(frame) + 1)];
    float3 color = life == 1.0 ? float3(0.75, 1.0, 0.85) : float3(0.03, 0.05, 0.1) + life * float3(0.0, 0.35, 0.5);
    drawPixel(pixel, (int2 size) => float4(color, 1.0));
}
