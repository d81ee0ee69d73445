// Flags, clamped copies and broadcasts store one value. A group's number is not one for all groups.
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=if (in[g] > 9) out[0] = 1" => safe same-value-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=out[in[g] & 63] = 1" => safe same-value-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=out[min(g, 49)] = in[min(g, 49)] ^ 5" => safe same-value-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=cell = in[get_group_id(0)]; out[g] = cell" => safe same-value-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=out[min(g, 49)] = in[g]" => unsafe global-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=out[0] = get_group_id(0)" => unsafe global-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=out[0] = g & 1" => unsafe global-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=if (g == 0) out[0] = 1; else out[g] = out[0]" => unsafe global-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=if (in[g] > 9) out[0] = g" => unproven
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 -D "STORE=if (in[g] > 9) out[0] = g" => reports global-race
kernel void store(global const int* in, global int* out) {
    local int cell;
    const int g = get_global_id(0);
    STORE;
}
