// A cast asks for its type's alignment, also where it is applied straight to an array or a member.
// case: --global 4 --local 4 --buffer rows=68 -D FORM=0 -D AT=4 => safe
// case: --global 4 --local 4 --buffer rows=68 -D FORM=0 -D AT=1 => unsafe misaligned-access
// case: --global 4 --local 4 --buffer rows=68 -D FORM=1 -D AT=4 => safe
// case: --global 4 --local 4 --buffer rows=68 -D FORM=1 -D AT=1 => unsafe misaligned-access
// case: --global 4 --local 4 --buffer rows=68 -D FORM=2 -D AT=3 => safe
// case: --global 4 --local 4 --buffer rows=68 -D FORM=2 -D AT=0 => unsafe misaligned-access
// case: --global 4 --local 4 --buffer rows=68 -D FORM=3 -D AT=4 => safe
// case: --global 4 --local 4 --buffer rows=68 -D FORM=3 -D AT=2 => unsafe misaligned-access
// case: --global 4 --local 4 --buffer rows=68 -D FORM=4 -D AT=1 => safe
// case: --global 4 --local 4 --buffer rows=68 -D FORM=5 -D AT=0 => unproven
typedef struct { char tag, bytes[16]; } Row;
typedef struct { float4 colour; } Cell;
typedef float4 Loose __attribute__((aligned(4)));

kernel void clear(global Row* rows) {
    local float tile[4][16 + AT] __attribute__((aligned(16)));
    float own[8] __attribute__((aligned(16)));
    float plain[4];
#if FORM == 0
    *(local float4*)&tile[get_local_id(0)][0] = 0;  // fault
#elif FORM == 1
    ((float4*)&own[AT])[0] = 0;  // fault
#elif FORM == 2
    *(global int*)&rows->bytes[AT] = 0;  // fault
#elif FORM == 3
    ((Cell*)&own[AT])->colour = 0;  // fault
#elif FORM == 4
    *(Loose*)&own[AT] = 0;
#else
    *(float4*)plain = 0;
#endif
}
