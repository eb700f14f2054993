// Two rounds of RC4 unrolled over four read ports and four write ports of an S-box. In each pair of
// bytes the first round's is the lower.
//
// The state between the swaps never exists. Three comparisons (i2 with j1, j2 with i1 and j2 with
// j1) pick its values from the state before, which covers the seven ways the indices can meet.
module rc4_double_round #(
    parameter int Staged = 0  // j1 and j2 take a clock of their own, and the swaps the next
) (
    input  logic        clk_i,
    input  logic        start_i,          // the key schedule's indices
    input  logic        rewind_i,         // the key stream's
    input  logic        step_i,
    input  logic        both_i,           // or else the first round alone
    input  logic [15:0] key_i,
    output logic [15:0] i_o,
    input  logic [15:0] at_i_i,
    output logic [15:0] j_o,
    input  logic [15:0] at_j_i,
    output logic [ 3:0] write_o,
    output logic [31:0] write_address_o,
    output logic [31:0] write_data_o,
    output logic [15:0] t_o               // where the last swaps' key stream is
);
  logic swap;
  logic [7:0] i1_q, i2, j_q, next_j1, next_j2, j1, j2, t1, s_i1, s_j1, s_i2, s_j2;

  assign i2 = i1_q + 8'd1;
  assign i_o = {i2, i1_q};
  assign s_i1 = at_i_i[7:0];
  assign next_j1 = j_q + key_i[7:0] + s_i1;
  assign next_j2 = next_j1 + key_i[15:8] + (i2 == next_j1 ? s_i1 : at_i_i[15:8]);

  if (Staged != 0) begin : g_staged
    always_ff @(posedge clk_i) begin
      swap <= step_i;
      j1   <= next_j1;
    end
    assign j2 = j_q;
  end else begin : g_at_once
    assign swap = step_i;
    assign j1   = next_j1;
    assign j2   = next_j2;
  end

  assign j_o = {j2, j1};
  assign s_j1 = at_j_i[7:0];
  assign s_i2 = i2 == j1 ? s_i1 : at_i_i[15:8];
  assign s_j2 = j2 == j1 ? s_i1 : j2 == i1_q ? s_j1 : at_j_i[15:8];
  assign t1 = s_i1 + s_j1;

  assign write_o = {{2{swap && both_i}}, {2{swap}}};
  assign write_address_o = {j2, i2, j1, i1_q};
  assign write_data_o = {s_i2, s_j2, s_i1, s_j1};

  always_ff @(posedge clk_i) begin
    if (start_i || rewind_i) begin
      i1_q <= 8'(rewind_i);
      j_q  <= '0;
    end else begin
      if (step_i) j_q <= both_i ? next_j2 : next_j1;
      if (swap) i1_q <= both_i ? i1_q + 8'd2 : i2;
    end
    // The first byte is read after both swaps, so its address follows the second.
    if (swap) t_o <= {s_i2 + s_j2, t1 == i2 ? j2 : t1 == j2 ? i2 : t1};
  end
endmodule
