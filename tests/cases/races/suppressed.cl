// A comment can waive a race in global memory, and a waived doubt hides no later fault.
// case: --global 64 --local 16 --buffer data=256 -D RACES=0 => unproven
// case: --global 64 --local 16 --buffer data=256 -D RACES=1 => unsafe local-race
kernel void waive(global int* data) {
    local int bins[16], last;
    const int l = get_local_id(0);
    bins[data[get_global_id(0)] & 15] = l;  // pixvet: ignore unproven-access
    if (RACES && get_group_id(0) == 2) last = l;  // fault
    data[0] = l;  // pixvet: ignore global-race
}
