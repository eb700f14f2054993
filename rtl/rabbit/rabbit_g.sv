// The g function: the square of x + c from three 16x16 products, with its halves XORed.
//
// C-slow retiming moves up to three registers in here: after the addition, after the multipliers,
// and after the XOR. They are then the only home of a stream's word, so when the stream does not
// iterate, its word takes the same registers and comes out unchanged.
module rabbit_g #(
    parameter int Registers = 0
) (
    input  logic        clk_i,
    input  logic        enable_i,
    input  logic        iterate_i,
    input  logic [31:0] x_i,
    input  logic [31:0] c_i,
    input  logic [31:0] kept_i,     // the result, unless iterate_i
    output logic [31:0] g_o
);
  logic [31:0] u, low, middle, high, kept, g;
  logic [31:0] sum_q, low_q, middle_q, high_q, g_q;
  logic squaring_q, adding_q, squaring, adding;
  logic [63:0] square;

  assign squaring = Registers >= 1 ? squaring_q : iterate_i;
  assign u = Registers >= 1 ? sum_q : x_i + c_i;

  assign adding = Registers >= 2 ? adding_q : squaring;
  assign low = Registers >= 2 ? low_q : u[15:0] * u[15:0];
  assign middle = Registers >= 2 ? middle_q : u[15:0] * u[31:16];
  assign high = Registers >= 2 ? high_q : u[31:16] * u[31:16];
  assign kept = Registers >= 2 ? low_q : Registers == 1 ? sum_q : kept_i;

  assign square = {{high, low[31:17]} + 47'(middle), low[16:0]};
  assign g = adding ? square[63:32] ^ square[31:0] : kept;
  assign g_o = Registers >= 3 ? g_q : g;

  // Those that Registers leaves unread are not built.
  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      squaring_q <= iterate_i;
      sum_q <= iterate_i ? x_i + c_i : kept_i;
      adding_q <= squaring;
      low_q <= squaring ? u[15:0] * u[15:0] : u;
      middle_q <= u[15:0] * u[31:16];
      high_q <= u[31:16] * u[31:16];
      g_q <= g;
    end
  end
endmodule
