__constant__ float factors[16];

template <int Width>
__global__ void __launch_bounds__(256) scale(float *__restrict__ data, int count)
{
    extern __shared__ float shared[];
    __shared__ float tile[Width];
    tile[threadIdx.x] = data[count];
}

struct Pair {
    __host__ __device__ Pair(int first) : first(first) {}
    int first;
};

void launch(float *data, int blocks)
{
    fill<<<blocks, 256>>>(data);
    scale<32><<<dim3(blocks), 256, 0, 0>>>(data, blocks);
    std::vector<std::vector<std::vector<int>>>(blocks).swap(cube);
    int after = blocks << 2;
}
