// The S-box as 256 registers, with two rounds of RC4 unrolled over it: four reads and four writes
// do both swaps in one clock, and two more reads give the key stream in the next.
//
// The state between the swaps never exists. Three comparisons (i2 with j1, j2 with i1 and j2 with
// j1) pick its values from the state before, which covers the seven ways the indices can meet.
module rc4_double_round (
    input  logic       clk_i,
    input  logic       fill_i,    // S[n] = n, and the key schedule's indices
    input  logic       rewind_i,  // the key stream's indices, once this clock's swaps are done
    input  logic       first_i,   // do the first round
    input  logic       second_i,  // and the second
    input  logic [7:0] key1_i,
    input  logic [7:0] key2_i,
    output logic [7:0] i_o,       // the first round's i
    output logic [7:0] z1_o,      // the key stream of the last clock's rounds
    output logic [7:0] z2_o
);
  logic [7:0] s_q[256];
  logic [7:0] j_q, t1_q, t2_q;
  logic [7:0] i2, j1, j2, t1, s_i1, s_j1, s_i2, s_j2;

  assign i2 = i_o + 8'd1;
  assign s_i1 = s_q[i_o];
  assign j1 = j_q + key1_i + s_i1;
  assign s_j1 = s_q[j1];
  assign s_i2 = i2 == j1 ? s_i1 : s_q[i2];
  assign j2 = j1 + key2_i + s_i2;
  assign s_j2 = j2 == j1 ? s_i1 : j2 == i_o ? s_j1 : s_q[j2];
  assign t1 = s_i1 + s_j1;

  assign z1_o = s_q[t1_q];
  assign z2_o = s_q[t2_q];

  always_ff @(posedge clk_i) begin
    if (fill_i) begin
      for (int n = 0; n < 256; n++) s_q[n] <= 8'(n);
      i_o <= '0;
      j_q <= '0;
    end else if (first_i) begin
      s_q[i_o] <= s_j1;
      s_q[j1]  <= s_i1;
      if (second_i) begin
        s_q[i2] <= s_j2;
        s_q[j2] <= s_i2;
      end
      i_o  <= rewind_i ? 8'd1 : second_i ? i_o + 8'd2 : i2;
      j_q  <= rewind_i ? '0 : second_i ? j2 : j1;
      // The first byte is read after both swaps, so its address follows the second.
      t1_q <= t1 == i2 ? j2 : t1 == j2 ? i2 : t1;
      t2_q <= s_i2 + s_j2;
    end
  end
endmodule
