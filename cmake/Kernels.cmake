# The one list of kernel variants.
#
# pixlathe_kernel(<generator> FILE <generators/kernels/FILE.cpp> KEY <parameters>) opens a kernel, and
# each pixlathe_variants([CPU | GPU | BASELINE] <values>...) gives values for those parameters, in order.
# Values with commas expand to every combination. The runtime finds a variant by a struct of the KEY.
# CPU and GPU limit variants to those targets; BASELINE lets all CPU targets share the first one's.
# NO_AVX512 gives AVX-512 targets the AVX2 code, where that measures faster.

set(samples uint8,uint16,float32)
set(sample_bits uint8,uint16,uint32)  # for kernels that only move samples

pixlathe_kernel(gray FILE gray KEY type channels output_channels)
pixlathe_variants(${samples} 3,4 1)
pixlathe_variants(${samples} 4 2)

pixlathe_kernel(select FILE select KEY type channels)
pixlathe_variants(${sample_bits} 1,2,3,4)

pixlathe_kernel(blend FILE select KEY type channels has_straight_alpha)
pixlathe_variants(${samples} 1,2,3,4 false)
pixlathe_variants(${samples} 2,4 true)

pixlathe_kernel(composite FILE composite KEY type channels has_straight_alpha)
pixlathe_variants(${samples} 2,4 false,true)

pixlathe_kernel(gain FILE gain KEY type map_type channels map_channels has_alpha)
pixlathe_variants(${samples} ${samples} 1,3 1 false)
pixlathe_variants(${samples} ${samples} 2,4 1 true)
pixlathe_variants(${samples} ${samples} 4 3 true)
pixlathe_variants(uint8 ${samples} 2,4 1 false)  # for the generated libraries

pixlathe_kernel(pad FILE pad KEY period)
pixlathe_variants(12,16)

pixlathe_kernel(zoom FILE zoom KEY type channels)
pixlathe_variants(${sample_bits} 1,2,3,4)

pixlathe_kernel(copy_rows FILE copy KEY type)
pixlathe_variants(uint8)

pixlathe_kernel(repack FILE copy KEY type)
pixlathe_variants(${sample_bits})

pixlathe_kernel(merge FILE copy KEY type last_type channels)
pixlathe_variants(uint8 uint8 2,4)
pixlathe_variants(uint16 uint16 2,4)
pixlathe_variants(float32 ${samples} 2,4)

pixlathe_kernel(convolve FILE convolve KEY type output_type arithmetic size channels)
pixlathe_variants(uint8 uint8 fixed16,fixed32 0 1)
pixlathe_variants(uint16 uint16 floating 0 1)
pixlathe_variants(${samples} float32 floating 0 1)
pixlathe_variants(GPU uint8 uint8 fixed16 3,5 1,3,4)
pixlathe_variants(GPU uint16 uint16 floating 3,5 1,3,4)
pixlathe_variants(GPU float32 float32 floating 3,5 1,3,4)
pixlathe_variants(GPU float32 float32 floating 7 1)

pixlathe_kernel(separable FILE separable KEY type size channels)
pixlathe_variants(CPU uint16,float32 0 1)
pixlathe_variants(GPU uint16,float32 5,21 1,3,4)

pixlathe_kernel(symmetric FILE symmetric KEY type size channels)
pixlathe_variants(CPU NO_AVX512 uint8 0 1)
pixlathe_variants(GPU uint8 5,13,21,33 1,2,3,4)

pixlathe_kernel(symmetric_alpha FILE symmetric KEY type size channels)
pixlathe_variants(CPU uint8 0 2,4)
pixlathe_variants(GPU uint8 5,13,21,33 4)
pixlathe_variants(GPU uint8 33 2)

pixlathe_kernel(resample_columns FILE resample_columns KEY type output_type arithmetic channels is_first_pass)
pixlathe_variants(uint8 int16 fixed16 1 true)
pixlathe_variants(int16 uint8 fixed16 1 false)
pixlathe_variants(uint8 float32 fixed32 1,2,4 true)
pixlathe_variants(float32 uint8 fixed32 1,2,4 false)
pixlathe_variants(uint16 float32 fixed32 1 true)
pixlathe_variants(uint8 float32 floating 1 true)
pixlathe_variants(uint16,float32 float32 floating 1,2,4 true)
pixlathe_variants(float32 uint16,float32 floating 1,2,4 false)

pixlathe_kernel(resample_rows FILE resample_rows KEY type output_type arithmetic channels)
pixlathe_variants(int16 int16 fixed16,fixed32 1,2,3,4)
pixlathe_variants(float32 float32 fixed32,floating 1,2,3,4)

pixlathe_kernel(convert FILE helpers KEY type output_type is_half)
pixlathe_variants(BASELINE ${samples} ${samples} false)
pixlathe_variants(BASELINE uint16 ${samples} true)

foreach(helper IN ITEMS make_mask extremes flat_sums flat_map)
  pixlathe_kernel(${helper} FILE helpers KEY type)
  pixlathe_variants(BASELINE ${samples})
endforeach()
