// D's core with a search of at most 3 steps, taking whole words.
module d_short_search (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic [ 4:0] opcode_i,
    input  logic        req_valid_i,
    output logic        req_ready_o,
    input  logic [31:0] req_data_i,
    input  logic        req_first_i,
    input  logic        req_last_i,
    output logic        rsp_valid_o,
    output logic [31:0] rsp_data_o,
    output logic        rsp_refused_o
);
  d_core #(
      .MaxSteps(7'd3)
  ) u_core (
      .active_i(1'b1),
      .abort_i(1'b0),
      .param_i(32'b0),
      .req_bytes_i(5'd4),
      .*
  );
endmodule
