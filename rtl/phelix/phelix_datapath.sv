// One whole Phelix block a clock. The key mixing borrows the same two halves.
module phelix_datapath (
    input logic clk_i,

    input  logic         mix_i,
    input  logic [159:0] to_mix_i,
    output logic [127:0] mixed_o,
    input  logic         start_i,
    input  logic [159:0] strands_i,

    input  logic         step_i,
    output logic [ 31:0] number_o,      // of the step
    input  logic [ 31:0] first_key_i,
    input  logic [ 31:0] second_key_i,
    input  logic [159:0] tweak_i,       // XORed into the strands before the step
    input  logic         decrypt_i,
    input  logic [ 31:0] mask_i,        // the bytes that the word has
    input  logic [ 31:0] word_i,
    output logic [ 31:0] word_o
);
  logic [159:0] strands_q, middle, strands_d;
  logic [127:0] old_q;  // the last four values of strand e, the oldest lowest

  assign word_o  = word_i ^ (middle[159:128] + old_q[31:0]);
  assign mixed_o = strands_d[127:0];

  phelix_half u_first (
      .strands_i(mix_i ? to_mix_i : strands_q ^ tweak_i),
      .plain_i('0),
      .key_i(mix_i ? '0 : first_key_i),
      .strands_o(middle)
  );

  phelix_half u_second (
      .strands_i(middle),
      .plain_i(decrypt_i ? word_o & mask_i : word_i),
      .key_i(mix_i ? '0 : second_key_i),
      .strands_o(strands_d)
  );

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      strands_q <= strands_i;
      old_q <= '0;
      number_o <= '0;
    end else if (step_i) begin
      strands_q <= strands_d;
      old_q <= {strands_d[159:128], old_q[127:32]};
      number_o <= number_o + 32'd1;
    end
  end
endmodule
