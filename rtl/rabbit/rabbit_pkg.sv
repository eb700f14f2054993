// Rabbit's wiring and constants. Equations are those of "Hardware Framework for the Rabbit Stream
// Cipher". In every vector, word 0 is lowest.
package rabbit_pkg;
  // Equation 4, as one 256-bit number.
  localparam logic [255:0] CounterStep =
      256'hd34d34d3_4d34d34d_34d34d34_d34d34d3_4d34d34d_34d34d34_d34d34d3_4d34d34d;

  // Equation 1: x[j] from g[j], g[j - 1] and g[j - 2].
  function automatic logic [31:0] combine(logic odd, logic [31:0] g0, logic [31:0] g1,
                                          logic [31:0] g2);
    combine = g0 + (odd ? {g1[23:0], g1[31:24]} : {g1[15:0], g1[31:16]}) +
        (odd ? g2 : {g2[15:0], g2[31:16]});
  endfunction

  // Equation 6.
  function automatic logic [255:0] key_to_x(logic [127:0] k);
    key_to_x = {
      k[79:48], k[127:96], k[47:16], k[95:64], k[15:0], k[127:112], k[63:32], k[111:80], k[31:0]
    };
  endfunction

  // Equation 7.
  function automatic logic [255:0] key_to_c(logic [127:0] k);
    key_to_c = {
      {k[127:112], k[15:0], k[47:32], k[63:48]},
      {k[95:80], k[111:96], k[15:0], k[31:16]},
      {k[63:48], k[79:64], k[111:96], k[127:112]},
      {k[31:16], k[47:32], k[79:64], k[95:80]}
    };
  endfunction

  // Equation 9, for either half of the counters.
  function automatic logic [127:0] iv_to_c(logic [63:0] iv);
    iv_to_c = {iv[47:32], iv[15:0], iv[63:32], iv[63:48], iv[31:16], iv[31:0]};
  endfunction

  // Equation 10.
  function automatic logic [127:0] extract(logic [255:0] x);
    extract = {
      x[223:192] ^ {x[47:32], x[127:112]},
      x[159:128] ^ {x[239:224], x[63:48]},
      x[95:64] ^ {x[175:160], x[255:240]},
      x[31:0] ^ {x[111:96], x[191:176]}
    };
  endfunction
endpackage
