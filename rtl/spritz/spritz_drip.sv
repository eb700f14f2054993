// The six-stage pipeline of DRIP, whose first three stages are UPDATE. No stage uses one read of
// the S-box to address another.
//
//   1: i += w, t = j + S[i]    2: j = k + S[t]    3: k += i + S[j], swap
//   4: u = i + S[z + k]        5: u = j + S[u]    6: z = S[u]
//
// Updates can start every two clocks, as stage 1 needs j; drips every three, as stage 4 needs z.
// Stages 4 to 6 each read a register in the last clock before the next drip changes it.
module spritz_drip (
    input  logic        clk_i,
    input  logic        init_i,
    input  logic        update_i,
    input  logic        drip_i,
    input  logic        widen_i,          // w += 2
    output logic [ 6:2] stage_o,          // the stages that have work
    output logic [23:0] read_address_o,   // for stage 1, stages 2 and 3, and stages 4 to 6
    input  logic [23:0] read_data_i,
    output logic [15:0] write_address_o,  // the swap, in stage 3
    output logic [15:0] write_data_o,
    output logic [ 7:0] z_o               // in stage 6
);
  logic dripping_q;
  logic [7:1] w_q;  // w is odd
  logic [7:0] i_q, j_q, k_q, z_q, t_q, u_q, at_i_q, next_i, at_next_i, inner;

  assign next_i = i_q + {w_q, 1'b1};
  assign read_address_o = {stage_o[4] ? z_q + k_q : u_q, stage_o[3] ? j_q : t_q, next_i};
  assign {z_o, inner} = read_data_i[23:8];
  // In a whip, stage 1 reads past the swap of the update before.
  assign at_next_i = stage_o[3] && next_i == j_q ? at_i_q : read_data_i[7:0];
  assign write_address_o = {j_q, i_q};
  assign write_data_o = {at_i_q, inner};

  always_ff @(posedge clk_i) begin
    if (init_i) begin
      {i_q, j_q, k_q, z_q, w_q} <= '0;
      stage_o <= '0;
    end else begin
      stage_o <= {stage_o[5:4], stage_o[3] && dripping_q, stage_o[2], update_i || drip_i};
      if (update_i || drip_i) begin
        dripping_q <= drip_i;
        i_q <= next_i;
        at_i_q <= at_next_i;
        t_q <= j_q + at_next_i;
      end
      if (stage_o[2]) j_q <= k_q + inner;
      if (stage_o[3]) k_q <= i_q + k_q + inner;
      if (stage_o[4] || stage_o[5]) u_q <= z_o + (stage_o[4] ? i_q : j_q);
      if (stage_o[6]) z_q <= z_o;
      if (widen_i) w_q <= w_q + 7'd1;
    end
  end
endmodule
