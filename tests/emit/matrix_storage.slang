// A column-major matrix in a buffer is kept as its columns, however it is reached.
// snapshot: cuda
struct Bone
{
    column_major float2x3 pose;
    row_major float2x3 rest;
};

//TEST_INPUT: set bones = ubuffer(data=[1.0 4.0 2.0 5.0 3.0 6.0  1.0 2.0 3.0 4.0 5.0 6.0], stride=48)
StructuredBuffer<Bone> bones;
//TEST_INPUT: set stored = out ubuffer(count=2, stride=24)
RWStructuredBuffer<column_major float2x3> stored;
//TEST_INPUT: set result = out ubuffer(count=4, stride=4)
RWStructuredBuffer<float> result;

void negate(inout float3 row) { row = -row; }

[numthreads(1, 1, 1)]
void main(uint id: SV_DispatchThreadID)
{
    Bone bone = bones[id];
    result[0] = bones[id].pose[id + 1].z + bone.rest[1][id]; // expect result: 10
    result[1] = mul(bone.pose, float3(1, 10, 100)).x;        // expect result: 321
    stored[0] = bone.pose;
    negate(stored[0][1]);
    stored[0][0].zx = float2(7, 8);
    result[2] = stored[0][1][2];                             // expect result: -6
    result[3] = stored[0][0][0];                             // expect result: 8
}
