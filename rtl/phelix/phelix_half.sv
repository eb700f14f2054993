// Half of a Phelix block: ten rounds on the five strands. Strand a is lowest.
module phelix_half (
    input  logic [159:0] strands_i,
    input  logic [ 31:0] plain_i,
    input  logic [ 31:0] key_i,
    output logic [159:0] strands_o
);
  function automatic logic [31:0] rotl(input logic [31:0] word, input int bits);
    rotl = word << bits | word >> (32 - bits);
  endfunction

  logic [31:0] a0, b0, c0, d0, e0, a1, b1, c1, d1, e1, a2, b2, c2, d2, e2;

  assign {e0, d0, c0, b0, a0} = strands_i;

  assign a1 = a0 + (d0 ^ plain_i);
  assign b1 = b0 + e0;
  assign c1 = c0 ^ a1;
  assign d1 = rotl(d0, 15) ^ b1;
  assign e1 = rotl(e0, 25) + c1;

  assign a2 = rotl(a1, 9) ^ (d1 + key_i);
  assign b2 = rotl(b1, 10) ^ e1;
  assign c2 = rotl(c1, 17) + a2;
  assign d2 = rotl(d1, 30) + b2;
  assign e2 = rotl(e1, 13) ^ c2;

  assign strands_o = {e2, d2, rotl(c2, 5), rotl(b2, 11), rotl(a2, 20)};
endmodule
