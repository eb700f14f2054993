// A copy of the S-box in a dual-port block RAM. Port A reads or writes, and port B writes. What is
// read appears in the next clock, and stays until the next read.
module rc4_sbox_ram (
    input  logic       clk_i,
    input  logic       read_i,
    input  logic       write_i,      // through both ports
    input  logic [7:0] a_address_i,
    input  logic [7:0] a_data_i,
    output logic [7:0] a_data_o,
    input  logic [7:0] b_address_i,
    input  logic [7:0] b_data_i
);
  logic [7:0] s_q[256];

  always_ff @(posedge clk_i) begin
    if (write_i) s_q[a_address_i] <= a_data_i;
    else if (read_i) a_data_o <= s_q[a_address_i];
  end

  // The ports meet only when i equals j, and then their data is equal too.
  always_ff @(posedge clk_i) if (write_i) s_q[b_address_i] <= b_data_i;
endmodule
