// With no launch, a race is a warning, and code without one gets none.
// case: -D "DEED=if (g < n) out[0] += in[g]" => reports global-race
// case: -D "DEED=out[g] = out[g + 1]" => reports global-race
// case: -D "DEED=out[in[g]]++" => reports global-race
// case: --buffer out=256 -D "DEED=out[g & 63] = g" => unproven
// case: --buffer out=256 -D "DEED=if (g < 64) out[g] = g" => clean
// case: -D "DEED=if (g < n) out[g] += in[g]" => omits global-race
// case: -D "DEED=if (g == n) out[0] = g" => omits global-race
// case: -D "DEED=out[g * n] = g" => omits global-race
// case: -D "DEED=out[get_local_id(0)] += 1" => omits global-race
// case: -D "DEED=if (get_local_id(0) == 0) out[get_group_id(0)] = g" => omits global-race
// case: -D "DEED=for (int i = g; i < n; i += get_global_size(0)) out[i] += 1" => omits global-race
kernel void any_size(global const int* in, global int* out, int n) {
    const int g = get_global_id(0);
    (void)n;
    DEED;
}
