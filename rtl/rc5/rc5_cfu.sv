// An RC5 half-round as a custom instruction. It has three inputs and an instruction only two, so
// the unit holds a round's two subkeys. It answers in the cycle of the command. By funct3:
//   0, 1  ((rs1 ^ rs2) <<< rs2) + the first or second subkey
//   2, 3  ((rs1 - the first or second subkey) >>> rs2) ^ rs2
//   4-7   takes rs1 and rs2 as the subkeys, and gives 0
module rc5_cfu (
    input  logic        clk,
    input  logic        reset,
    input  logic        cmd_valid,
    output logic        cmd_ready,
    input  logic [ 9:0] cmd_payload_function_id,
    input  logic [31:0] cmd_payload_inputs_0,
    input  logic [31:0] cmd_payload_inputs_1,
    output logic        rsp_valid,
    input  logic        rsp_ready,
    output logic [31:0] rsp_payload_outputs_0
);
  logic unused;
  assign unused = ^cmd_payload_function_id[9:3];

  logic load, inverse, second;
  logic [31:0] word, other, first_q, second_q, subkey, rotated;

  assign {load, inverse, second} = cmd_payload_function_id[2:0];
  assign word = cmd_payload_inputs_0;
  assign other = cmd_payload_inputs_1;
  assign subkey = second ? second_q : first_q;

  // One rotator serves both directions.
  assign rotated = rc5_pkg::rotate_left(
      inverse ? word - subkey : word ^ other, inverse ? -other[4:0] : other[4:0]
  );
  assign rsp_payload_outputs_0 = load ? '0 : inverse ? rotated ^ other : rotated + subkey;
  assign rsp_valid = cmd_valid;
  assign cmd_ready = rsp_ready;

  always_ff @(posedge clk) begin
    if (reset) {first_q, second_q} <= '0;
    else if (cmd_valid && cmd_ready && load) {first_q, second_q} <= {word, other};
  end
endmodule
