// Tickets differ, and a look before a compare-and-swap may be stale. Other plain accesses race with atomics.
// case: --global 262144 --buffer count=4 --buffer out=256 -D "DEED=uint t = atomic_inc(count); if (t < 64) out[t] = g" => clean
// case: --global 262144 --buffer count=4 --buffer out=256 -D "DEED=uint t = atomic_add(count, 2); if (t < 63) out[t] = out[t + 1] = g" => clean
// case: --global 64 --buffer count=4 --buffer out=256 -D "DEED=uint t = atomic_inc(count); if (t < 63) out[t] = out[t + 1] = g" => reports global-race
// case: --global 64 --buffer count=4 --buffer out=256 -D "DEED=uint t = atomic_inc(count); atomic_dec(count); if (t < 64) out[t] = g" => reports global-race
// case: --global 64 --buffer count=4 --buffer out=256 -D "DEED=uint old; do old = *count; while (atomic_cmpxchg(count, old, old * 3 + g) != old)" => clean
// case: --global 64 --buffer count=4 --buffer out=256 -D "DEED=if (g == 0) *count = 0; atomic_inc(count)" => unsafe global-race
// case: --global 64 --buffer count=4 --buffer out=256 -D "DEED=atomic_inc(count); out[g] = *count" => unsafe global-race
kernel void draw(volatile global uint* count, global uint* out) {
    const uint g = get_global_id(0);
    DEED;
}
