// Sums, products, extremes and bitwise combinations across the lanes of a wave.

#each reductions
// Combines the values of those lanes of `group` that are below `end`. Every lane of the group must call it.
T __fold$OP<T : $BOUND>(T value, uint4 group, uint end)
{
    T a = $IDENTITY;
    __target_switch
    {
    case cuda:
        for (WaveMask rest = group.x; rest != 0; rest &= rest - 1)
        {
            let lane = firstbitlow(rest);
            let b = __shuffle(value, lane, group.x);
            if (lane < end) a = $COMBINE;
        }
        break;
    default:
        let lanes = group & WaveActiveBallot(true);
        for (uint lane = 0; lane < WaveGetLaneCount(); lane++)
        {
            let b = WaveReadLaneAt(value, lane);
            if (lane < end && __hasLane(lanes, lane)) a = $COMBINE;
        }
        break;
    }
    return a;
}

// A whole CUDA warp needs five exchanges, not thirty-two.
T __reduce$OP<T : $BOUND>(T value, uint4 group)
{
    __target_switch
    {
    case cuda:
        if (group.x != 0xFFFFFFFF) break;
        T a = value;
        for (uint distance = 16; distance != 0; distance /= 2)
        {
            let b = __shuffle(a, WaveGetLaneIndex() ^ distance, group.x);
            a = $COMBINE;
        }
        return a;
    default: break;
    }
    return __fold$OP(value, group, 128);
}

// Combines the lanes of the group below this one.
T __scan$OP<T : $BOUND>(T value, uint4 group)
{
    let lane = WaveGetLaneIndex();
    __target_switch
    {
    case cuda:
        if (group.x != 0xFFFFFFFF) break;
        T b = __shuffle(value, lane - 1, group.x);
        if (lane == 0) b = $IDENTITY;
        for (uint distance = 1; distance < 32; distance *= 2)
        {
            let a = __shuffle(b, lane - distance, group.x);
            if (lane >= distance) b = $COMBINE;
        }
        return b;
    default: break;
    }
    return __fold$OP(value, group, lane);
}

T __combine$OP<T : $BOUND>(T a, T b) { return $COMBINE; }

#for ATTRIBUTES; NAME; BEFORE; AFTER; ARGUMENTS; VALUE; DOC
# [__primitive("wave_$ROW")]; Active; ; ; value[i]; __reduce$OP(value, WaveActiveBallot(true)); the active lanes
# [__primitive("wave_prefix_$ROW")]; Prefix; ; ; value[i]; __scan$OP(value, WaveActiveBallot(true)); the active lanes below this one
# ; Mask; WaveMask mask,; ; mask, value[i]; __reduce$OP(value, uint4(mask, 0, 0, 0)); the lanes of the mask
# ; MaskPrefix; WaveMask mask,; ; mask, value[i]; __scan$OP(value, uint4(mask, 0, 0, 0)); the lanes of the mask below this one
# ; Multi; ; , uint4 mask; value[i], mask; __reduce$OP(value, mask & WaveActiveBallot(true)); the lanes of the mask
# ; MultiPrefix; ; , uint4 mask; value[i], mask; __scan$OP(value, mask & WaveActiveBallot(true)); the lanes of the mask below this one
# ; MultiPrefixExclusive; ; , uint4 mask; value[i], mask; WaveMultiPrefix$OP(value, mask); the lanes of the mask below this one
# ; MultiPrefixInclusive; ; , uint4 mask; value[i], mask; __combine$OP(WaveMultiPrefix$OP(value, mask), value); the lanes of the mask up to this one
/// The `$ROW` of the value over $DOC.
$ATTRIBUTES T Wave$NAME$OP<T : $BOUND>($BEFORE T value$AFTER) { return $VALUE; }
#use lift $ATTRIBUTES; T; Wave$NAME$OP; $BOUND; $BEFORE $X value$AFTER; $ARGUMENTS
#end
#end
