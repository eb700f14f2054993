// A unit that uses each handshake of the CFU port. It answers with the sum of all commands so far,
// so a command lost or taken twice shows.
//   function[2:0]  cycles from accepting the command to the response; 0 is combinational
//   function[3]    accepts the command a cycle late
//   all ones       never accepts it
module accumulator_cfu (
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
  logic [9:0] id;
  logic [31:0] sum, sum_q;
  logic [2:0] cycles_left_q;
  logic kept_waiting_q, accept;

  assign id = cmd_payload_function_id;
  assign cmd_ready = id != '1 && (!id[3] || kept_waiting_q);
  assign accept = cmd_valid && cmd_ready;
  assign sum = sum_q + cmd_payload_inputs_0 - cmd_payload_inputs_1 + 32'(id);
  assign rsp_valid = accept && id[2:0] == '0 || cycles_left_q == 3'd1;
  assign rsp_payload_outputs_0 = accept ? sum : sum_q;

  always_ff @(posedge clk) begin
    kept_waiting_q <= cmd_valid && !cmd_ready;
    if (reset) {sum_q, cycles_left_q} <= '0;
    else if (accept) {sum_q, cycles_left_q} <= {sum, id[2:0]};
    else if (cycles_left_q > 3'd1 || rsp_valid && rsp_ready) cycles_left_q <= cycles_left_q - 3'd1;
  end
endmodule
