// A `[require]` is a promise about everything that the function uses.
[require(sm_6_6)] void modern() {}
void helper() { modern(); }

[require(sm_6_0)] void older() { helper(); }   // error: E36104 sm_6_6
[require(cuda, glsl)] void nowhere() {}        // error: E36111
[require(tensor_cores)] void unknown() {}      // error: E36105

[require(hlsl)] void direct3d() {}
[require(hlsl)] [require(cuda)] void both()
{
    __target_switch
    {
    case hlsl: direct3d(); break;
    default: break;
    }
}
