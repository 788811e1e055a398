// Lanes, votes and exchanges of values within a wave or a quad.
//
// CUDA has rows only for the functions that take a `WaveMask`; the bodies build the rest from those.

/// A bit for each of the first 32 lanes.
typealias WaveMask = uint;

/// This thread's index in its wave.
[__primitive("wave_lane_index")] uint WaveGetLaneIndex();
/// How many lanes a wave has.
[__primitive("wave_lane_count")] uint WaveGetLaneCount();
/// The index of this thread's wave in its group.
[require(subgroup_workgroup_index)] [__primitive("wave_index")] uint WaveGetWaveIndex();
/// How many waves the group has.
[require(subgroup_workgroup_index)] uint WaveGetNumWaves()
{
    let size = uint3(WorkgroupSize());
    return (size.x * size.y * size.z + WaveGetLaneCount() - 1) / WaveGetLaneCount();
}

#for NAME in Active, Converged
/// The lanes that reach this point together.
[__primitive("wave_active_mask")] WaveMask WaveGet${NAME}Mask();
/// The lanes that reach this point together.
uint4 WaveGet${NAME}Multi() { return WaveActiveBallot(true); }
#end

// A bit for each lane whose index is below `end`.
uint4 __lanesBelow(uint end)
{
    let count = uint4(clamp(int(end) - int4(0, 32, 64, 96), 0, 32));
    return select(count == 32, uint4(0xFFFFFFFF), (uint4(1) << (count & 31)) - 1);
}
uint __countLanes(uint4 mask) { return countbits(mask.x) + countbits(mask.y) + countbits(mask.z) + countbits(mask.w); }
bool __hasLane(uint4 mask, uint lane) { return (mask[lane / 32] >> lane % 32 & 1) != 0; }

#for NAME; VALUE; DOC
# Lt; __lanesBelow(WaveGetLaneIndex()); below
# Le; __lanesBelow(WaveGetLaneIndex() + 1); at or below
# Eq; WaveGetLaneLeMask() ^ WaveGetLaneLtMask(); at
# Ge; __lanesBelow(WaveGetLaneCount()) ^ WaveGetLaneLtMask(); at or above
# Gt; __lanesBelow(WaveGetLaneCount()) ^ WaveGetLaneLeMask(); above
/// A bit for each lane $DOC this one.
uint4 WaveGetLane${NAME}Mask() { return $VALUE; }
#end

[__primitive("wave_mask_ballot")] WaveMask __ballot(bool condition, WaveMask mask);

/// Those lanes of the mask where the condition holds.
WaveMask WaveMaskBallot(WaveMask mask, bool condition) { return __ballot(condition, mask); }
/// Whether the condition holds in every lane of the mask.
bool WaveMaskAllTrue(WaveMask mask, bool condition) { return __ballot(!condition, mask) == 0; }
/// Whether the condition holds in some lane of the mask.
bool WaveMaskAnyTrue(WaveMask mask, bool condition) { return __ballot(condition, mask) != 0; }
/// In how many lanes of the mask the condition holds.
uint WaveMaskCountBits(WaveMask mask, bool condition) { return countbits(__ballot(condition, mask)); }
/// In how many lanes of the mask, below this one, the condition holds.
uint WaveMaskPrefixCountBits(WaveMask mask, bool condition)
{
    return countbits(__ballot(condition, mask) & (1u << WaveGetLaneIndex()) - 1);
}
/// Whether this is the lowest lane of the mask.
bool WaveMaskIsFirstLane(WaveMask mask) { return firstbitlow(mask) == WaveGetLaneIndex(); }

/// A bit for each active lane where the condition holds.
[__primitive("wave_ballot")] uint4 WaveActiveBallot(bool condition) { return uint4(__ballot(condition, WaveGetActiveMask()), 0, 0, 0); }
/// Whether the condition holds in every active lane.
[__primitive("wave_all")] bool WaveActiveAllTrue(bool condition) { return WaveMaskAllTrue(WaveGetActiveMask(), condition); }
/// Whether the condition holds in some active lane.
[__primitive("wave_any")] bool WaveActiveAnyTrue(bool condition) { return WaveMaskAnyTrue(WaveGetActiveMask(), condition); }
/// In how many active lanes the condition holds.
[__primitive("wave_count_bits")] uint WaveActiveCountBits(bool condition) { return __countLanes(WaveActiveBallot(condition)); }
/// In how many active lanes below this one the condition holds.
[__primitive("wave_prefix_count_bits")] uint WavePrefixCountBits(bool condition)
{
    return __countLanes(WaveActiveBallot(condition) & WaveGetLaneLtMask());
}
/// In how many lanes of the mask, below this one, the condition holds.
uint WaveMultiPrefixCountBits(bool condition, uint4 mask) { return __countLanes(WaveActiveBallot(condition) & mask & WaveGetLaneLtMask()); }
/// Whether this is the lowest active lane.
[__primitive("wave_is_first")] bool WaveIsFirstLane() { return WaveReadLaneFirst(WaveGetLaneIndex()) == WaveGetLaneIndex(); }

#each shapes
[__primitive("wave_mask_shuffle")] $X __shuffle<T : __BuiltinType$G>($X value, uint lane, WaveMask mask);

/// Whether the value is the same in every active lane.
bool WaveActiveAllEqual<T : __BuiltinType$G>($X value) { return WaveActiveAllTrue(all(value == WaveReadLaneFirst(value))); }
/// Whether the value is the same in every lane of the mask.
bool WaveMaskAllEqual<T : __BuiltinType$G>(WaveMask mask, $X value)
{
    return WaveMaskAllTrue(mask, all(value == WaveMaskReadLaneFirst(mask, value)));
}

/// The lanes of the mask that have the same value as this one.
WaveMask WaveMaskMatch<T : __BuiltinType$G>(WaveMask mask, $X value)
{
    WaveMask same = 0;
    for (WaveMask rest = mask; rest != 0; rest &= rest - 1)
    {
        let lane = firstbitlow(rest);
        if (all(__shuffle(value, lane, mask) == value)) same |= 1u << lane;
    }
    return same;
}
/// The active lanes that have the same value as this one.
uint4 WaveMatch<T : __BuiltinType$G>($X value)
{
    __target_switch
    {
    case cuda: return uint4(WaveMaskMatch(WaveGetActiveMask(), value), 0, 0, 0);
    default: return __match(value);
    }
}
#end

#each vectors
[__primitive("wave_match")] uint4 __match<T : __BuiltinType$G>($X value);
#end
uint4 __match<T : __BuiltinType, let R : int, let C : int>(matrix<T, R, C> value)
{
    uint4 same = __match(value[0]);
    [ForceUnroll] for (int i = 1; i < R; i++) same &= __match(value[i]);
    return same;
}

#template exchange DOC; ATTRIBUTES; NAME; PARAMETERS; VALUE
#use formula $DOC; $ATTRIBUTES; T; $NAME; __BuiltinType; $PARAMETERS; $VALUE
#end

#for NAME in ReadLaneAt, BroadcastLaneAt, Shuffle
#use exchange The value that another lane of the mask has.; ; WaveMask$NAME; WaveMask mask, $X value, uint lane; __shuffle(value, lane, mask)
#use exchange The value that another lane has.; [__primitive("wave_read_lane")]; Wave$NAME; $X value, uint lane; __shuffle(value, lane, WaveGetActiveMask())
#end
#use exchange The value that the lowest lane of the mask has.; ; WaveMaskReadLaneFirst; WaveMask mask, $X value; __shuffle(value, firstbitlow(mask), mask)
#use exchange The value that the lowest active lane has.; [__primitive("wave_read_first")]; WaveReadLaneFirst; $X value; WaveMaskReadLaneFirst(WaveGetActiveMask(), value)
#use exchange The value of the lane `delta` above, wrapping round the wave.; ; WaveRotate; $X value, uint delta; WaveClusteredRotate(value, delta, WaveGetLaneCount())
#use exchange The value of the lane `delta` above, wrapping round a cluster.; ; WaveClusteredRotate; $X value, uint delta, uint clusterSize; WaveReadLaneAt(value, WaveGetLaneIndex() & ~(clusterSize - 1) | WaveGetLaneIndex() + delta & clusterSize - 1)

#use exchange The value that a lane of this quad has.; [__primitive("quad_read_lane")]; QuadReadLaneAt; $X value, uint lane; WaveReadLaneAt(value, WaveGetLaneIndex() & ~3u | lane & 3)
#for NAME; ROW; FLIP; DOC
# X; x; 1; beside this one
# Y; y; 2; above or below this one
# Diagonal; diagonal; 3; opposite this one
#use exchange The value of the lane $DOC in its quad.; [__primitive("quad_swap_$ROW")]; QuadReadAcross$NAME; $X value; WaveReadLaneAt(value, WaveGetLaneIndex() ^ $FLIP)
#end

/// Whether the condition holds in some lane of this quad.
bool QuadAny(bool condition)
{
    let pair = condition | QuadReadAcrossX(condition);
    return pair | QuadReadAcrossY(pair);
}
/// Whether the condition holds in every lane of this quad.
bool QuadAll(bool condition) { return !QuadAny(!condition); }
