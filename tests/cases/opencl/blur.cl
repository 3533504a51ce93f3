constant sampler_t nearest = CLK_FILTER_NEAREST;

kernel void blur(read_only image2d_t image, global float4 *out,
                 __local uint *scratch, const global uint *restrict sizes)
{
    local float4 row[64];
    private int2 place = (int2)(get_global_id(0), 0);
    row[place.x] = read_imagef(image, nearest, place);
}

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void clear(__global int *cells) {}
