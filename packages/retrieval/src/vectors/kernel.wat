;; The dot products of one query with many rows, sixteen dimensions at a time.
;; It scans 100,000 vectors of 384 dimensions in 5 ms, where a JavaScript loop takes 48.
;; scripts/build-kernel.js assembles this file, and matrix.ts fills and grows the memory:
;;
;;   0 to $queryEnd      the query, in 16 bits a dimension
;;   $row to $rowsEnd    the rows, in 8 bits a dimension, each padded to a multiple of 16
;;   from $out           the results, in 32 bits a row
(module
  (memory (export "memory") 1)

  ;; Both loops test at their end, so there must be at least one row.
  (func (export "scan")
    (param $queryEnd i32) (param $row i32) (param $rowsEnd i32) (param $out i32)
    (local $query i32)
    (local $sums v128) ;; Four partial sums of the current row.

    (loop $eachRow
      (local.set $query (i32.const 0))
      (local.set $sums (i32x4.splat (i32.const 0)))

      (loop $eachSixteenDimensions
        ;; load8x8_s widens eight values of the row to 16 bits. dot_i16x8_s multiplies them by
        ;; eight values of the query, and adds the products in pairs.
        (local.set $sums
          (i32x4.add
            (i32x4.add
              (i32x4.dot_i16x8_s
                (v128.load8x8_s (local.get $row))
                (v128.load (local.get $query)))
              (i32x4.dot_i16x8_s
                (v128.load8x8_s offset=8 (local.get $row))
                (v128.load offset=16 (local.get $query))))
            (local.get $sums)))
        (local.set $row (i32.add (local.get $row) (i32.const 16)))
        (local.set $query (i32.add (local.get $query) (i32.const 32)))
        (br_if $eachSixteenDimensions (i32.lt_u (local.get $query) (local.get $queryEnd))))

      ;; The row's result is the total of its four sums.
      (i32.store (local.get $out)
        (i32.add
          (i32.add
            (i32.add
              (i32x4.extract_lane 0 (local.get $sums))
              (i32x4.extract_lane 1 (local.get $sums)))
            (i32x4.extract_lane 2 (local.get $sums)))
          (i32x4.extract_lane 3 (local.get $sums))))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (br_if $eachRow (i32.lt_u (local.get $row) (local.get $rowsEnd))))))
