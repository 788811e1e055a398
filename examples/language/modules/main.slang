// Modules
//
// A program in two files: this one imports the quaternion module in the next
// tab, and turns a point full circle.

import playground;
import quaternion;

[playground::ZEROS(64)]
RWStructuredBuffer<float4> orbit;

[shader("compute")]
[numthreads(64, 1, 1)]
[playground::CALL::SIZE_OF("orbit")]
void turn(uint index: SV_DispatchThreadID)
{
    float angle = 6.2831853 * float(index) / 64.0;
    let rotation = Quaternion(float3(1.0, 1.0, 1.0), angle);
    float3 point = rotation.rotate(float3(1.0, 0.0, 0.0));
    orbit[index] = float4(point, length(point));
}
