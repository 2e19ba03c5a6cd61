;; The inner loops of the encoder and of the search among vectors, in WebAssembly with 128-bit SIMD.
;; Matrices lie row by row. Pointers, widths and strides are in bytes unless a comment says otherwise.
(module
  (memory (export "memory") 1)

  (func $largest (param $v v128) (result f32)
    (f32.max
      (f32.max (f32x4.extract_lane 0 (local.get $v)) (f32x4.extract_lane 1 (local.get $v)))
      (f32.max (f32x4.extract_lane 2 (local.get $v)) (f32x4.extract_lane 3 (local.get $v)))))

  (func $total (param $v v128) (result f32)
    (f32.add
      (f32.add (f32x4.extract_lane 0 (local.get $v)) (f32x4.extract_lane 1 (local.get $v)))
      (f32.add (f32x4.extract_lane 2 (local.get $v)) (f32x4.extract_lane 3 (local.get $v)))))

  ;; Rounds rows of floats to 16-bit integers, and writes each row's scale. None exceeds 1180, so that the dot product
  ;; of two rows of 1536 fits in 32 bits. Each eight rows are interleaved in pairs of values, as `multiply` reads them.
  (func (export "quantize") (param $from i32) (param $rows i32) (param $width i32) (param $to i32) (param $scales i32)
    (local $row i32) (local $at i32) (local $end i32) (local $scale f32)
    (local $top v128) (local $factor v128) (local $round v128) (local $pairs v128)
    ;; Adding 1.5 * 2^23 leaves the rounded value in a float's low bits.
    (local.set $round (f32x4.splat (f32.const 0x1.8p23)))
    (loop $rows
      (local.set $at (local.get $from))
      (local.set $end (i32.add (local.get $from) (local.get $width)))
      (local.set $top (f32x4.splat (f32.const 1e-10)))
      (loop $measure
        (local.set $top (f32x4.pmax (local.get $top) (f32x4.abs (v128.load (local.get $at)))))
        (br_if $measure (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))
      (local.set $scale (f32.div (call $largest (local.get $top)) (f32.const 1180)))
      (f32.store (i32.add (local.get $scales) (i32.shl (local.get $row) (i32.const 2))) (local.get $scale))
      (local.set $factor (f32x4.splat (f32.div (f32.const 1) (local.get $scale))))
      (local.set $at (i32.add (local.get $to) (i32.add
        (i32.mul (i32.shr_u (local.get $row) (i32.const 3)) (i32.shl (local.get $width) (i32.const 2)))
        (i32.shl (i32.and (local.get $row) (i32.const 7)) (i32.const 2)))))
      (loop $write
        (local.set $pairs
          (i8x16.shuffle 0 1 4 5 8 9 12 13 16 17 20 21 24 25 28 29
            (f32x4.add (f32x4.mul (v128.load (local.get $from)) (local.get $factor)) (local.get $round))
            (f32x4.add (f32x4.mul (v128.load offset=16 (local.get $from)) (local.get $factor)) (local.get $round))))
        (v128.store32_lane 0 (local.get $at) (local.get $pairs))
        (v128.store32_lane offset=32 1 (local.get $at) (local.get $pairs))
        (v128.store32_lane offset=64 2 (local.get $at) (local.get $pairs))
        (v128.store32_lane offset=96 3 (local.get $at) (local.get $pairs))
        (local.set $at (i32.add (local.get $at) (i32.const 128)))
        (br_if $write (i32.lt_u (local.tee $from (i32.add (local.get $from) (i32.const 32))) (local.get $end))))
      (br_if $rows (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 1))) (local.get $rows)))))

  ;; Four rows of A by eight of B. Eight vectors of sums are as many as fit in the registers of x86-64.
  (func $tile
    (param $left i32) (param $aScales i32) (param $right i32) (param $bScales i32) (param $groupSize i32)
    (param $bias i32) (param $at i32) (param $stride i32)
    (local $end i32) (local $x v128) (local $ya v128) (local $yb v128)
    (local $sum0a v128) (local $sum1a v128) (local $sum2a v128) (local $sum3a v128)
    (local $sum0b v128) (local $sum1b v128) (local $sum2b v128) (local $sum3b v128)
    (local.set $end (i32.add (local.get $right) (local.get $groupSize)))
    (loop $pair
      (local.set $ya (v128.load (local.get $right)))
      (local.set $yb (v128.load offset=16 (local.get $right)))
      (local.set $x (v128.load32_splat offset=0 (local.get $left)))
      (local.set $sum0a (i32x4.add (local.get $sum0a) (i32x4.dot_i16x8_s (local.get $x) (local.get $ya))))
      (local.set $sum0b (i32x4.add (local.get $sum0b) (i32x4.dot_i16x8_s (local.get $x) (local.get $yb))))
      (local.set $x (v128.load32_splat offset=4 (local.get $left)))
      (local.set $sum1a (i32x4.add (local.get $sum1a) (i32x4.dot_i16x8_s (local.get $x) (local.get $ya))))
      (local.set $sum1b (i32x4.add (local.get $sum1b) (i32x4.dot_i16x8_s (local.get $x) (local.get $yb))))
      (local.set $x (v128.load32_splat offset=8 (local.get $left)))
      (local.set $sum2a (i32x4.add (local.get $sum2a) (i32x4.dot_i16x8_s (local.get $x) (local.get $ya))))
      (local.set $sum2b (i32x4.add (local.get $sum2b) (i32x4.dot_i16x8_s (local.get $x) (local.get $yb))))
      (local.set $x (v128.load32_splat offset=12 (local.get $left)))
      (local.set $sum3a (i32x4.add (local.get $sum3a) (i32x4.dot_i16x8_s (local.get $x) (local.get $ya))))
      (local.set $sum3b (i32x4.add (local.get $sum3b) (i32x4.dot_i16x8_s (local.get $x) (local.get $yb))))
      (local.set $left (i32.add (local.get $left) (i32.const 32)))
      (br_if $pair (i32.lt_u (local.tee $right (i32.add (local.get $right) (i32.const 32))) (local.get $end))))
    (local.set $ya (v128.load (local.get $bScales)))
    (local.set $yb (v128.load offset=16 (local.get $bScales)))
    (local.set $x (v128.load32_splat offset=0 (local.get $aScales)))
    (v128.store (local.get $at) (f32x4.add (v128.load (local.get $bias))
      (f32x4.mul (f32x4.convert_i32x4_s (local.get $sum0a)) (f32x4.mul (local.get $x) (local.get $ya)))))
    (v128.store offset=16 (local.get $at) (f32x4.add (v128.load offset=16 (local.get $bias))
      (f32x4.mul (f32x4.convert_i32x4_s (local.get $sum0b)) (f32x4.mul (local.get $x) (local.get $yb)))))
    (local.set $at (i32.add (local.get $at) (local.get $stride)))
    (local.set $x (v128.load32_splat offset=4 (local.get $aScales)))
    (v128.store (local.get $at) (f32x4.add (v128.load (local.get $bias))
      (f32x4.mul (f32x4.convert_i32x4_s (local.get $sum1a)) (f32x4.mul (local.get $x) (local.get $ya)))))
    (v128.store offset=16 (local.get $at) (f32x4.add (v128.load offset=16 (local.get $bias))
      (f32x4.mul (f32x4.convert_i32x4_s (local.get $sum1b)) (f32x4.mul (local.get $x) (local.get $yb)))))
    (local.set $at (i32.add (local.get $at) (local.get $stride)))
    (local.set $x (v128.load32_splat offset=8 (local.get $aScales)))
    (v128.store (local.get $at) (f32x4.add (v128.load (local.get $bias))
      (f32x4.mul (f32x4.convert_i32x4_s (local.get $sum2a)) (f32x4.mul (local.get $x) (local.get $ya)))))
    (v128.store offset=16 (local.get $at) (f32x4.add (v128.load offset=16 (local.get $bias))
      (f32x4.mul (f32x4.convert_i32x4_s (local.get $sum2b)) (f32x4.mul (local.get $x) (local.get $yb)))))
    (local.set $at (i32.add (local.get $at) (local.get $stride)))
    (local.set $x (v128.load32_splat offset=12 (local.get $aScales)))
    (v128.store (local.get $at) (f32x4.add (v128.load (local.get $bias))
      (f32x4.mul (f32x4.convert_i32x4_s (local.get $sum3a)) (f32x4.mul (local.get $x) (local.get $ya)))))
    (v128.store offset=16 (local.get $at) (f32x4.add (v128.load offset=16 (local.get $bias))
      (f32x4.mul (f32x4.convert_i32x4_s (local.get $sum3b)) (f32x4.mul (local.get $x) (local.get $yb))))))

  ;; out[i][j] = A[i] . B[j] + bias[j], for quantized A and B whose rows had `width` as floats.
  ;; A has a multiple of four rows, and B of eight.
  (func (export "multiply")
    (param $a i32) (param $aScales i32) (param $aRows i32) (param $b i32) (param $bScales i32) (param $bRows i32)
    (param $width i32) (param $bias i32) (param $out i32) (param $stride i32)
    (local $row i32) (local $groupSize i32)
    (local.set $groupSize (i32.shl (local.get $width) (i32.const 2)))
    (loop $columns
      (local.set $row (i32.const 0))
      (loop $rows
        (call $tile
          (i32.add (local.get $a) (i32.add
            (i32.mul (i32.shr_u (local.get $row) (i32.const 3)) (local.get $groupSize))
            (i32.shl (i32.and (local.get $row) (i32.const 7)) (i32.const 2))))
          (i32.add (local.get $aScales) (i32.shl (local.get $row) (i32.const 2)))
          (local.get $b) (local.get $bScales) (local.get $groupSize) (local.get $bias)
          (i32.add (local.get $out) (i32.mul (local.get $row) (local.get $stride))) (local.get $stride))
        (br_if $rows (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 4))) (local.get $aRows))))
      (local.set $b (i32.add (local.get $b) (local.get $groupSize)))
      (local.set $bScales (i32.add (local.get $bScales) (i32.const 32)))
      (local.set $bias (i32.add (local.get $bias) (i32.const 32)))
      (local.set $out (i32.add (local.get $out) (i32.const 32)))
      (br_if $columns (local.tee $bRows (i32.sub (local.get $bRows) (i32.const 8))))))

  ;; Replaces each x, held to within 60 of zero, by 2^x: the fraction by a polynomial, the rest through the exponent.
  (func $powersOfTwo (param $at i32) (param $end i32)
    (local $x v128) (local $whole v128) (local $limit v128) (local $round v128)
    (local $c0 v128) (local $c1 v128) (local $c2 v128) (local $c3 v128) (local $c4 v128)
    (local.set $limit (f32x4.splat (f32.const 60)))
    (local.set $round (f32x4.splat (f32.const 0x1.8p23)))
    ;; ln(2)^n / n!
    (local.set $c0 (f32x4.splat (f32.const 1)))
    (local.set $c1 (f32x4.splat (f32.const 0.69314718)))
    (local.set $c2 (f32x4.splat (f32.const 0.24022651)))
    (local.set $c3 (f32x4.splat (f32.const 0.05550411)))
    (local.set $c4 (f32x4.splat (f32.const 0.00961813)))
    (loop $each
      (local.set $x (f32x4.pmin (f32x4.pmax (v128.load (local.get $at)) (f32x4.neg (local.get $limit))) (local.get $limit)))
      (local.set $whole (f32x4.add (local.get $x) (local.get $round)))
      (local.set $x (f32x4.sub (local.get $x) (f32x4.sub (local.get $whole) (local.get $round))))
      (v128.store (local.get $at) (i32x4.add (i32x4.shl (local.get $whole) (i32.const 23))
        (f32x4.add (local.get $c0) (f32x4.mul (local.get $x)
          (f32x4.add (local.get $c1) (f32x4.mul (local.get $x)
            (f32x4.add (local.get $c2) (f32x4.mul (local.get $x)
              (f32x4.add (local.get $c3) (f32x4.mul (local.get $x) (local.get $c4)))))))))))
      (br_if $each (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end)))))

  ;; Each row becomes 2^(factor * x), divided by the sum of those.
  (func (export "softmax") (param $row i32) (param $rows i32) (param $width i32) (param $factor f32)
    (local $at i32) (local $end i32) (local $v v128)
    (loop $rows
      (local.set $end (i32.add (local.tee $at (local.get $row)) (local.get $width)))
      (local.set $v (v128.load (local.get $row)))
      (loop $measure
        (local.set $v (f32x4.pmax (local.get $v) (v128.load (local.get $at))))
        (br_if $measure (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))
      (local.set $v (f32x4.splat (call $largest (local.get $v))))
      (local.set $at (local.get $row))
      (loop $shift
        (v128.store (local.get $at)
          (f32x4.mul (f32x4.sub (v128.load (local.get $at)) (local.get $v)) (f32x4.splat (local.get $factor))))
        (br_if $shift (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))
      (call $powersOfTwo (local.tee $at (local.get $row)) (local.get $end))
      (local.set $v (f32x4.splat (f32.const 0)))
      (loop $sum
        (local.set $v (f32x4.add (local.get $v) (v128.load (local.get $at))))
        (br_if $sum (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))
      (local.set $v (f32x4.splat (f32.div (f32.const 1) (call $total (local.get $v)))))
      (loop $divide
        (v128.store (local.get $row) (f32x4.mul (v128.load (local.get $row)) (local.get $v)))
        (br_if $divide (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 16))) (local.get $end))))
      (br_if $rows (local.tee $rows (i32.sub (local.get $rows) (i32.const 1))))))

  ;; GELU in its tanh form, which is x / (1 + 2^(x * (a + b * x^2))). `spare` is as long as the values.
  (func (export "gelu") (param $values i32) (param $size i32) (param $spare i32)
    (local $at i32) (local $x v128) (local $a v128) (local $b v128) (local $one v128)
    (local.set $a (f32x4.splat (f32.const -2.3022082)))
    (local.set $b (f32x4.splat (f32.const -0.1029432)))
    (local.set $one (f32x4.splat (f32.const 1)))
    (loop $exponent
      (local.set $x (v128.load (i32.add (local.get $values) (local.get $at))))
      (v128.store (i32.add (local.get $spare) (local.get $at)) (f32x4.mul (local.get $x)
        (f32x4.add (local.get $a) (f32x4.mul (local.get $b) (f32x4.mul (local.get $x) (local.get $x))))))
      (br_if $exponent (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $size))))
    (call $powersOfTwo (local.get $spare) (i32.add (local.get $spare) (local.get $size)))
    (loop $divide
      (v128.store (local.get $values)
        (f32x4.div (v128.load (local.get $values)) (f32x4.add (local.get $one) (v128.load (local.get $spare)))))
      (local.set $values (i32.add (local.get $values) (i32.const 16)))
      (local.set $spare (i32.add (local.get $spare) (i32.const 16)))
      (br_if $divide (local.tee $size (i32.sub (local.get $size) (i32.const 16))))))

  ;; The dot product of a 16-bit query and an 8-bit vector, of a multiple of eight values.
  (func (export "dot") (param $query i32) (param $vector i32) (param $count i32) (result f32)
    (local $sum v128)
    (loop $each
      (local.set $sum (i32x4.add (local.get $sum)
        (i32x4.dot_i16x8_s (v128.load (local.get $query)) (v128.load8x8_s (local.get $vector)))))
      (local.set $query (i32.add (local.get $query) (i32.const 16)))
      (local.set $vector (i32.add (local.get $vector) (i32.const 8)))
      (br_if $each (local.tee $count (i32.sub (local.get $count) (i32.const 8)))))
    (call $total (f32x4.convert_i32x4_s (local.get $sum)))))
