// GLSL's subgroup functions.

bool subgroupElect() { return WaveIsFirstLane(); }
#for NAME in subgroupAll, allInvocations
bool $NAME(bool condition) { return WaveActiveAllTrue(condition); }
#end
#for NAME in subgroupAny, anyInvocation
bool $NAME(bool condition) { return WaveActiveAnyTrue(condition); }
#end
bool allInvocationsEqual(bool value) { return WaveActiveAllEqual(value); }

uint4 subgroupBallot(bool condition) { return WaveActiveBallot(condition); }
bool subgroupInverseBallot(uint4 mask) { return __hasLane(mask, WaveGetLaneIndex()); }
bool subgroupBallotBitExtract(uint4 mask, uint lane) { return __hasLane(mask, lane); }
uint subgroupBallotBitCount(uint4 mask) { return __countLanes(mask & __lanesBelow(WaveGetLaneCount())); }
uint subgroupBallotInclusiveBitCount(uint4 mask) { return __countLanes(mask & WaveGetLaneLeMask()); }
uint subgroupBallotExclusiveBitCount(uint4 mask) { return __countLanes(mask & WaveGetLaneLtMask()); }

uint subgroupBallotFindLSB(uint4 mask)
{
    let lanes = firstbitlow(mask) | uint4(0, 32, 64, 96);
    return min(min(lanes.x, lanes.y), min(lanes.z, lanes.w));
}

uint subgroupBallotFindMSB(uint4 mask)
{
    let lanes = int4(firstbithigh(mask & __lanesBelow(WaveGetLaneCount())) | uint4(0, 32, 64, 96));
    return uint(max(max(lanes.x, lanes.y), max(lanes.z, lanes.w)));
}

// A bit for each lane of this one's cluster.
uint4 __cluster(uint size)
{
    let first = WaveGetLaneIndex() & ~(size - 1);
    return __lanesBelow(first + size) ^ __lanesBelow(first);
}

#each vectors
bool subgroupAllEqual<T : __BuiltinType$G>($X value) { return WaveActiveAllEqual(value); }
uint4 subgroupPartitionNV<T : __BuiltinType$G>($X value) { return WaveMatch(value); }

#for NAME; PARAMETERS; VALUE
# Broadcast; , uint lane; WaveReadLaneAt(value, lane)
# BroadcastFirst; ; WaveReadLaneFirst(value)
# Shuffle; , uint lane; WaveReadLaneAt(value, lane)
# ShuffleXor; , uint flip; WaveReadLaneAt(value, WaveGetLaneIndex() ^ flip)
# ShuffleUp; , uint delta; WaveReadLaneAt(value, WaveGetLaneIndex() - delta)
# ShuffleDown; , uint delta; WaveReadLaneAt(value, WaveGetLaneIndex() + delta)
# Rotate; , uint delta; WaveRotate(value, delta)
# ClusteredRotate; , uint delta, uint size; WaveClusteredRotate(value, delta, size)
# QuadBroadcast; , uint lane; QuadReadLaneAt(value, lane)
# QuadSwapHorizontal; ; QuadReadAcrossX(value)
# QuadSwapVertical; ; QuadReadAcrossY(value)
# QuadSwapDiagonal; ; QuadReadAcrossDiagonal(value)
$X subgroup$NAME<T : __BuiltinType$G>($X value$PARAMETERS) { return $VALUE; }
#end
#end

#each reductions
T subgroupInclusive$GLSL<T : $BOUND>(T value) { return __combine$OP(WavePrefix$OP(value), value); }
#use lift ; T; subgroupInclusive$GLSL; $BOUND; $X value; value[i]
#each vectors
#for NAME; PARAMETERS; VALUE
# $GLSL; ; WaveActive$OP(value)
# Exclusive$GLSL; ; WavePrefix$OP(value)
# Clustered$GLSL; , uint size; WaveMulti$OP(value, __cluster(size))
# Partitioned${GLSL}NV; , uint4 mask; WaveMulti$OP(value, mask)
# PartitionedInclusive${GLSL}NV; , uint4 mask; WaveMultiPrefixInclusive$OP(value, mask)
# PartitionedExclusive${GLSL}NV; , uint4 mask; WaveMultiPrefix$OP(value, mask)
$X subgroup$NAME<T : $BOUND$G>($X value$PARAMETERS) { return $VALUE; }
#end
#end
#end
