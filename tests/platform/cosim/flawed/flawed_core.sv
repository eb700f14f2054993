// Copies its input, but PARAM 3 spoils the last beat, and with 4 it never answers.
module flawed_core (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        active_i,
    input  logic        abort_i,
    input  logic [ 4:0] opcode_i,
    input  logic [31:0] param_i,
    input  logic        req_valid_i,
    output logic        req_ready_o,
    input  logic [31:0] req_data_i,
    input  logic [ 4:0] req_bytes_i,
    input  logic        req_first_i,
    input  logic        req_last_i,
    output logic        rsp_valid_o,
    output logic [31:0] rsp_data_o,
    output logic        rsp_refused_o
);
  logic unused;
  assign unused = ^{active_i, opcode_i, req_bytes_i, req_first_i};

  assign req_ready_o = param_i != 4;
  assign rsp_refused_o = 1'b0;

  always_ff @(posedge clk_i) begin
    rsp_valid_o <= rst_ni && !abort_i && req_valid_i && req_ready_o;
    rsp_data_o  <= req_data_i ^ 32'(param_i == 3 && req_last_i);
  end
endmodule
