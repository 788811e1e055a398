// Barriers and memory fences.

#for NAME; ROW; MEMORY
# Group; group; group-shared memory
# Device; device; buffers and textures
/// Finishes this thread's accesses to $MEMORY before its later ones.
[__primitive("${ROW}_fence")] void ${NAME}MemoryBarrier();
/// Waits until every thread of the group has come here and finished its accesses to $MEMORY.
[__primitive("${ROW}_barrier")] void ${NAME}MemoryBarrierWithGroupSync();
#end

#for SUFFIX; ROW; DOC
# ; all_fence; Finishes this thread's accesses to all memory before its later ones.
# WithGroupSync; all_barrier; Waits until every thread of the group has come here and finished all its accesses to memory.
/// $DOC
[__primitive("$ROW")] void AllMemoryBarrier$SUFFIX()
{
    GroupMemoryBarrier$SUFFIX();
    DeviceMemoryBarrier$SUFFIX();
}
#end

#for NAME in Group, All
/// Waits until the lanes in the mask have come here and finished their accesses to memory.
[__primitive("wave_barrier")] void ${NAME}MemoryBarrierWithWaveMaskSync(WaveMask mask);
/// Waits until the active lanes have come here and finished their accesses to memory.
void ${NAME}MemoryBarrierWithWaveSync() { ${NAME}MemoryBarrierWithWaveMaskSync(WaveGetActiveMask()); }
#end
