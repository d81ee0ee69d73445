// Strides and chunks over a large buffer.
// case: --global 100000 --arg n=5000000 --buffer data=20000000 -D "LOOP=(int i=g;i<n;i+=get_global_size(0))" => clean
// case: --global 100000 --arg n=5000000 --buffer data=20000000 -D "LOOP=(size_t i=g;i<n;i+=get_global_size(0))" => clean
// case: --global 100000 --arg n=5000000 --buffer data=20000000 -D "LOOP=(int i=g*50;i<min(g*50+50,n);++i)" => clean
// case: --global 100000 --arg n=5000000 --buffer data=20000000 -D "LOOP=(int i=g;i<n;i+=65536)" => unsafe global-race
// case: --global 100000 --arg n=5000000 --buffer data=20000000 -D "LOOP=(int i=g*50;i<min(g*50+51,n);++i)" => unsafe global-race
kernel void scale(global float* data, int n) {
    const int g = get_global_id(0);
    for LOOP data[i] *= 2;  // fault
}
